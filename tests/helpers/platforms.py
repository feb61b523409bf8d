"""Marks for the tests that need more than every system has."""

import os
import sys

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs sh, signals or permission bits")
IS_ROOT = os.name == "posix" and os.geteuid() == 0
