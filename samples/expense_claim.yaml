# A process: each step names the lane of whoever does it.
title: Expense claim

lanes:
  employee: Employee
  manager: Manager
  finance: Finance

nodes:
  spent: {label: Money spent, kind: start, lane: employee}
  submit: {label: Submit claim, kind: process, lane: employee}
  justified: {label: "Justified?", kind: decision, lane: manager}
  refused: {label: Refused, kind: end, lane: employee}
  audit: {label: Check receipts, kind: process, lane: finance}
  pay: {label: Pay with salary, kind: process, lane: finance}
  advice: {label: Payment advice, kind: document, lane: finance}
  repaid: {label: Repaid, kind: end, lane: employee}

edges:
  - spent -> submit -> justified
  - justified -> refused: no
  - justified -> audit: yes
  - audit -> pay -> advice -> repaid
