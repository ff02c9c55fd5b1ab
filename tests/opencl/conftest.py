def pytest_addoption(parser):
    parser.addoption("--every-variant", action="store_true", help="Oclgrind takes no sample")
    parser.addoption("--every-block", action="store_true", help="Oclgrind runs whole grids")
