"""Writes the dashboards as JSON: `python -m deploy.grafana.generate`."""

from pathlib import Path

from grafana_foundation_sdk.cog.encoder import JSONEncoder

from deploy.grafana import evaluator, operations, overview

FOLDER = Path(__file__).with_name("dashboards")


def dashboards() -> dict[Path, str]:
    encoder = JSONEncoder(sort_keys=True, indent=2)
    modules = {"overview": overview, "evaluator": evaluator, "operations": operations}
    return {
        FOLDER / f"{name}.json": encoder.encode(module.dashboard().build()) + "\n" for name, module in modules.items()
    }


if __name__ == "__main__":
    for path, text in dashboards().items():
        path.write_text(text, encoding="utf-8")
