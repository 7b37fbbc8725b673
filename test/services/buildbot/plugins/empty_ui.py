"""Buildbot serves its REST API only beside a web UI, which Debian does not package."""

from types import SimpleNamespace

from twisted.web.resource import Resource

ui = SimpleNamespace(
    description="No UI",
    version="1",
    ui=True,
    static_dir=".",
    resource=Resource(),
    setMaster=lambda master: None,
    setConfiguration=lambda config: None,
)
