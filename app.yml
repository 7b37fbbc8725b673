# The manifest from which `npm start` registers the App with GitHub.
name: buildbot-triage
description: Answers Buildbot's failure comments with the likely cause, whether the change is to blame, and similar past incidents.
public: false

default_permissions:
  # To hear comments (GitHub files those under issues, also on pull requests), to answer and react
  # to /triage, and to remember issues that hold a log.
  issues: write
  # To read a pull request's files, and to comment on it and label it.
  pull_requests: write
  # To read .github/buildbot-triage.yml, and to hear of reverts that are pushed directly.
  contents: read
  # To read failed runs and their logs, where the config says `actions: true`. All else works without.
  actions: read
  # Every App has this. It is used to look up the role of whoever gives a command.
  metadata: read

# GitHub also sends `installation` and `installation_repositories` to every App.
default_events:
  - issue_comment # reports and commands
  - issues # logs that people file, and their closing
  - pull_request # merged reverts, relands and fixes, and pushes that outdate a check
  - push # direct reverts, and changes to the config
  - workflow_run # GitHub Actions runs, where the config says `actions: true`
  - repository # renames, and a repository that turns private
