"""Runs a real agent host against a scripted model on loopback, and reports what the model saw.

The Rust side of this folder writes the job and reads the report; see `README.md` there.
"""

from typing import Any

Json = dict[str, Any]
