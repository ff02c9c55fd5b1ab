import pytest
from manual import cached, run


@pytest.fixture
def build_project(tmp_path):
    """Configures and builds a user's CMake project, and returns its build folder and the log."""

    def build(source, succeeds=True, **variables):
        folder = tmp_path / "build"
        variables |= {"CMAKE_MAKE_PROGRAM": cached("CMAKE_MAKE_PROGRAM")}
        log = run(
            *[cached("CMAKE_COMMAND"), "-S", source, "-B", folder, "-G", cached("CMAKE_GENERATOR")],
            *[f"-D{name}={value}" for name, value in variables.items()],
            succeeds=succeeds,
        )
        if succeeds:
            run(cached("CMAKE_COMMAND"), "--build", folder, "-j", "2")
        return folder, " ".join(log.split())

    return build
