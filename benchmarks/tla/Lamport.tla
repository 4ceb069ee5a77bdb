---- MODULE Lamport ----
\* The state graph of models/protocols/whole-lamport.ccs, without its idle step.
EXTENDS Integers, Sequences
CONSTANT Clock
VARIABLES time, seen, acks, wire, inside

All == 1..3
Ack == 0    \* A positive message is a request, with its time.
Free == -1

Init == /\ time = [p \in All |-> 1]
        /\ seen = [p \in All |-> [q \in All |-> 0]]
        /\ acks = [p \in All |-> {}]
        /\ wire = [p \in All |-> [q \in All |-> <<>>]]
        /\ inside = {}

Shout(p, m) == [wire EXCEPT ![p] = [q \in All |-> IF q = p THEN <<>> ELSE Append(wire[p][q], m)]]

Ask(p) == /\ seen[p][p] = 0
          /\ seen' = [seen EXCEPT ![p][p] = time[p]]
          /\ acks' = [acks EXCEPT ![p] = {p}]
          /\ wire' = Shout(p, time[p])
          /\ UNCHANGED <<time, inside>>

Before(asked, q, p) == asked[q] # 0 /\ (asked[q] < asked[p] \/ (asked[q] = asked[p] /\ q < p))

Enter(p) == /\ acks[p] = All
            /\ {q \in All \ {p} : Before(seen[p], q, p)} = {}
            /\ inside' = inside \cup {p}
            /\ UNCHANGED <<time, seen, acks, wire>>

Leave(p) == /\ p \in inside
            /\ seen' = [seen EXCEPT ![p][p] = 0]
            /\ acks' = [acks EXCEPT ![p] = {}]
            /\ wire' = Shout(p, Free)
            /\ inside' = inside \ {p}
            /\ UNCHANGED time

Got(p, q) ==
  /\ wire[q][p] # <<>>
  /\ LET m == Head(wire[q][p])
         latest == IF m > time[p] THEN m ELSE time[p]
     IN CASE m = Ack -> /\ acks' = [acks EXCEPT ![p] = @ \cup {q}]
                        /\ wire' = [wire EXCEPT ![q][p] = Tail(@)]
                        /\ UNCHANGED <<time, seen, inside>>
          [] m = Free -> /\ seen' = [seen EXCEPT ![p][q] = 0]
                         /\ wire' = [wire EXCEPT ![q][p] = Tail(@)]
                         /\ UNCHANGED <<time, acks, inside>>
          [] OTHER -> /\ latest < Clock
                      /\ time' = [time EXCEPT ![p] = latest + 1]
                      /\ seen' = [seen EXCEPT ![p][q] = m]
                      /\ wire' = [wire EXCEPT ![q][p] = Tail(@), ![p][q] = Append(@, Ack)]
                      /\ UNCHANGED <<acks, inside>>

Next == \E p \in All : Ask(p) \/ Enter(p) \/ Leave(p) \/ \E q \in All \ {p} : Got(p, q)
====
