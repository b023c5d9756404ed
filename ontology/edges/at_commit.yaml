edge: AT_COMMIT
doc: It runs on, or deploys, the commit.
pipeline: SystemNote
owner: from
headings: {out: Commit, in: Run or deployed by, order: 8}
rules:
  - {from: {Pipeline: id}, to: {Commit: sha}}
  - {from: {Deployment: id}, to: {Commit: sha}}
