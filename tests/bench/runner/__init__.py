"""The parts of the benchmark runner. A suite is one module that offers a `model.Suite` to run.py."""
