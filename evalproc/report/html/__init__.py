"""Self-contained HTML pages: `page` renders and writes them, `plots` draws inline SVG."""
