"""Comments on a pull request when a builder turns red, in the layout that buildbot-triage reads.

Copy this file beside master.cfg. docs/buildbot.md shows how to switch it on.
"""

import re

from buildbot.plugins import reporters, util
from twisted.internet import defer

TEMPLATE = """\
Buildbot has detected a new failure on builder `{{ buildername }}` running on `{{ workername }}` \
{% if directories %}while building `{{ directories | join(",") }}` {% endif %}\
at step {{ step.number }} "{{ step.name }}".

Full details are available at: {{ build_url }}

```
Step {{ step.number }} ({{ step.name }}) failure: {{ step.state_string }}
{{ excerpt }}
```
"""


class FailureMessage(reporters.MessageFormatter):
    @defer.inlineCallbacks
    def buildAdditionalContext(self, master, ctx):
        build = ctx["build"]
        failed = [step for step in build["steps"] if step["results"] == util.FAILURE]
        ctx["step"] = failed[0] if failed else {"number": "?", "name": "?"}

        for log in ctx["step"].get("logs", []):
            if log["name"] == "stdio" and log["num_lines"]:
                offset = max(0, log["num_lines"] - 50)
                tail = yield master.data.get(("logs", log["logid"], "contents"), offset=offset)
                # Header lines start with "h", and list the worker's environment.
                lines = re.findall(r"^(?:[oe]|h(?=command timed out))(.*)", tail["content"], re.M)
                ctx["excerpt"] = "\n".join(line[:1000] for line in lines)

        ssid = build["buildset"]["sourcestamps"][0]["ssid"]
        for change in (yield master.data.get(("sourcestamps", ssid, "changes"))):
            ctx["directories"] = sorted({path.split("/")[0] for path in change["files"]})
            merged = re.match(r".*\(#(\d+)\)$", change["comments"], re.M)
            if merged:
                build["properties"]["merged_pull"] = (merged[1], "FailureMessage")


class CommentPush(reporters.GitHubCommentPush):
    def _extract_issue(self, props):
        return super()._extract_issue(props) or props.getProperty("merged_pull")


def triage_reporter(token, **options):
    message = FailureMessage(template=TEMPLATE, want_steps=True, want_logs=True)
    new_failures = reporters.BuildStatusGenerator(mode=["problem"], message_formatter=message)
    return CommentPush(token=token, generators=[new_failures], **options)
