"""Holding PolicyReports to their CRD, which is another project's file and is in no package.

Set POLICY_REPORT_CRD to a copy of it, and the API server gets that one. Otherwise it gets a stand-in of the same name.
Either way, what it has stored goes through a validator that was generated from Kyverno's CRD.
"""

import json
import os
from pathlib import Path

import yaml

from passmuster_operator.resources.crds import report_definition
from passmuster_operator.status.team_reports import POLICY_REPORT
from testbed.processes import run
from testbed.tools import npm_project, tool

_PACKAGE = "@kubernetes-models/kyverno"
_VALIDATE = """
const {PolicyReport} = require(process.argv[1]);
new PolicyReport(JSON.parse(require("fs").readFileSync(0))).validate();
"""


def definition() -> dict:
    path = os.environ.get("POLICY_REPORT_CRD")
    return yaml.safe_load(Path(path).read_text()) if path else report_definition(POLICY_REPORT)


def validate(report: dict) -> None:
    """Raises CommandError."""
    package = npm_project(f"{_PACKAGE}@0.3.4") / "node_modules" / _PACKAGE
    run(tool("node"), "-e", _VALIDATE, package / "wgpolicyk8s.io/v1alpha2/PolicyReport.js", stdin=json.dumps(report))
