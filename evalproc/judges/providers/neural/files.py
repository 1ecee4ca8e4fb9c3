"""Where the models' files come from: a folder, or else the Hugging Face Hub through its cache."""

import os
from pathlib import Path
from typing import NamedTuple

import structlog

from evalproc.judges.protocol import ModelUnavailable

FOLDER_VARIABLE = "EVALPROC_MODELS_DIR"
_PROBE_SECONDS = 5

log = structlog.get_logger()


class Model(NamedTuple):
    repo: str
    revision: str
    files: tuple[str, ...]
    megabytes: int

    def place_in(self, folder: Path) -> Path:
        """The name holds the revision, so a folder that an earlier release filled is never taken for this one's."""
        return folder / f"{self.repo.partition('/')[2]}-{self.revision[:8]}"


class ModelFiles:
    """With a folder, it never uses the network."""

    def __init__(self, folder: Path | None = None) -> None:
        from_environment = os.environ.get(FOLDER_VARIABLE)
        self.folder = folder or (Path(from_environment) if from_environment else None)

    def path(self, model: Model, name: str) -> Path:
        """Raises ModelUnavailable."""
        if self.folder is None:
            return from_hub(model, name)
        path = model.place_in(self.folder) / name
        if not os.access(path, os.R_OK):
            raise ModelUnavailable(f"{path} is missing or unreadable. Run `evalproc models pull --to {self.folder}`.")
        return path


def from_hub(model: Model, name: str, *, again: bool = False) -> Path:
    """The file in the Hub's cache, downloaded if need be. Raises ModelUnavailable."""
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(model.repo, name, revision=model.revision)
    if isinstance(cached, str) and not again:
        return Path(cached)
    if hub.is_offline_mode():
        raise _cannot_download(model, "HF_HUB_OFFLINE is set")
    try:
        # The download itself would keep trying a closed network for minutes.
        url = hub.hf_hub_url(model.repo, name, revision=model.revision)
        size = hub.get_hf_file_metadata(url, timeout=_PROBE_SECONDS).size or 0
        log.info("downloading a model's file, once", model=model.repo, file=name, megabytes=round(size / 1e6))
        return Path(hub.hf_hub_download(model.repo, name, revision=model.revision, force_download=again))
    except Exception as error:  # the client passes on those of its HTTP library, of its storage and of the disk
        cause = str(error).strip().partition("\n")[0][:200]
        raise _cannot_download(model, f"{type(error).__name__}: {cause}") from error


def _cannot_download(model: Model, cause: str) -> ModelUnavailable:
    return ModelUnavailable(
        f"{model.repo} cannot be downloaded ({cause}). With a network, run `evalproc models pull --to FOLDER`;"
        f" then bring the folder here and name it in {FOLDER_VARIABLE}."
    )
