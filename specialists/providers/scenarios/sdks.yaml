description: Each provider's own SDK reads random streams.
contract: sdks
handoff: {task: read}
expect:
  reply: {status: ok}
