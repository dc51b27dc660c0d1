"""Files from Hugging Face: the cache first, then the network."""

import logging
from collections.abc import Sequence
from pathlib import Path

from dialact.errors import ModelError

log = logging.getLogger("dialact")


def fetch(repository: str, files: Sequence[str]) -> Path:
    """The folder, in the Hugging Face cache, that holds these files of a repository."""
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        paths = [try_to_load_from_cache(repository, file) for file in files]
        if not all(isinstance(path, str) for path in paths):
            log.info("fetching %s, once", repository)
            paths = [hf_hub_download(repository, file) for file in files]
    except errors.GatedRepoError as error:  # the client counts it as not found
        raise ModelError(
            f"{repository}: is gated: accept its terms on Hugging Face, and set HF_TOKEN"
        ) from error
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise ModelError(f"{repository}: no such model on Hugging Face, and no such folder") from error
    except Exception as error:  # the client lets its HTTP library's own errors through
        if isinstance(error, errors.EntryNotFoundError) and not isinstance(
            error, errors.LocalEntryNotFoundError
        ):
            raise ModelError(
                f"{repository}: lacks a file; this kind of model needs {', '.join(files)}"
            ) from error
        cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"{repository}: can't download it ({cause}): check the name and the connection, and run again"
        ) from error
    return Path(str(paths[0])).parents[files[0].count("/")]
