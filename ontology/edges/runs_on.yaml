edge: RUNS_ON
doc: The runner took the job.
owner: from
headings: {out: Runner, in: Ran}
rules:
  - {from: {Job: id}, to: {Runner: runner_id}}
