import pytest

from dialact.errors import OutputError
from dialact.outputs import spare_inputs


def test_an_input_is_known_under_any_name(tmp_path):
    (given := tmp_path / "call.csv").touch()
    (soft := tmp_path / "soft.csv").symlink_to(given)
    (hard := tmp_path / "hard.csv").hardlink_to(given)
    (other := tmp_path / "other.csv").touch()
    spare_inputs([given, None, tmp_path / "missing"], [other, None, tmp_path / "new"])
    for output in (given, soft, hard):
        with pytest.raises(OutputError, match=f"{output.name}: is an input"):
            spare_inputs([None, given], [other, output])
