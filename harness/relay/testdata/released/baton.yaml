# The project of tasks.db.gz and tasks.sql, which `baton serve` of commit 82f3dfd wrote on SQLite and on PostgreSQL.
# Its agents were scripts then. The server was killed while the executor worked on the task "interrupted".
version: 1
agents: {planner: {}, executor: {}}
workflows:
  scale:
    start: planner
    roles:
      planner: {next: executor}
      executor: {next: end, approval: scale}
  nested:
    start: scale
    roles:
      scale: {next: end}
