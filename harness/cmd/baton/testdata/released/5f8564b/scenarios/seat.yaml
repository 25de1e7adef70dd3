contract: seats
input: Give me seat 14C on booking LL0EZ6
expect:
  handoff: {confirmation_number: LL0EZ6}
