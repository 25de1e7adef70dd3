description: A member collects both books that she has on hold.
contract: loan
labels: [smoke]
data:
  library:
    /members:
      - {memberId: 1042, fullName: Member One, email: one@example.com}
      - {memberId: 1043, fullName: Member One, email: namesake@example.com}
    /holds:
      - {holdId: 21, memberId: 1042, title: Emma}
      - {holdId: 7002, memberId: 1042, title: Ulysses}
      - {holdId: 7003, memberId: 1043, title: Walden}
input: one@example.com
expect:
  handoff: {request.memberId: 1042}
  calls: [{op: library.createLoan, times: 1, body: {days: 21}}]
