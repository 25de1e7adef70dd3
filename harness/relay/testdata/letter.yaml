# The project of the package's example. Its agents are Go functions, so they need no command.
version: 1
agents: {drafter: {}, sender: {}}
workflows:
  letter:
    start: drafter
    roles:
      drafter: {next: sender}
      sender: {next: end, approval: send}
