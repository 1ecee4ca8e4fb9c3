"""`evalproc models`: the files of the default judge."""

import shutil
from pathlib import Path

from cyclopts import App

from evalproc.cli.options import ConfigOption, Flag
from evalproc.config import load_settings
from evalproc.judges.protocol import ModelUnavailable
from evalproc.judges.providers import neural
from evalproc.judges.providers.neural.files import FOLDER_VARIABLE, Model, ModelFiles, from_hub
from evalproc.support.errors import InputError
from evalproc.support.logs import configure_logging

models = App(name="models", help="Fetch the default judge's models ahead of time.")


@models.command
def pull(*, config: ConfigOption = None, to: Path | None = None, force: Flag = False) -> None:
    """Download the default judge's models, at their pinned revisions.

    Parameters
    ----------
    to
        A folder to put them in, for an image or a closed network. By default, where the judge will look for them.
    force
        Replace the files that are there.
    """
    configure_logging("info")
    folder = to or _configured_folder(config)
    for model in neural.models():
        try:
            place = _pull(model, folder, force)
        except ModelUnavailable as error:
            raise InputError(error.detail) from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        print(f"{model.repo} ({model.megabytes} MB) is in {place}")
    if to:
        print(f"To use them, set {FOLDER_VARIABLE}={to.absolute()}, or the judge's `models_dir`.")


def _configured_folder(config: Path | None) -> Path | None:
    folders = (judge.models_dir for judge in load_settings(config).judges.values())
    return ModelFiles(next(filter(None, folders), None)).folder


def _pull(model: Model, folder: Path | None, force: bool) -> Path:
    """Returns the folder that holds the model."""
    if folder is None:
        paths = [from_hub(model, name, again=force) for name in model.files]
        return min((path.parent for path in paths), key=lambda parent: len(parent.parts))
    for name in model.files:
        target = model.place_in(folder) / name
        if force or not target.is_file():
            target.parent.mkdir(parents=True, exist_ok=True)
            # A copy that is cut short must not pass for the file.
            partial = target.with_name(f"{target.name}.partial")
            shutil.copyfile(from_hub(model, name, again=force), partial)
            partial.replace(target)
    return model.place_in(folder)
