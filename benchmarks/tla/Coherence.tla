---- MODULE Coherence ----
\* models/bench/coherence.ccs, with two data values. Members are the clients. A wire is a sequence of at most one message.
EXTENDS Integers, TLC
CONSTANT Members
VARIABLES cache, requests, orders, acks, job, sharers, owned, mem

None == -1
Idle == [line |-> "invalid", data |-> None, waiting |-> FALSE]

Init == /\ cache = [i \in Members |-> Idle]
        /\ requests = [i \in Members |-> <<>>]
        /\ orders = [i \in Members |-> <<>>]
        /\ acks = [i \in Members |-> <<>>]
        /\ job = <<>> /\ sharers = {} /\ owned = FALSE /\ mem = 0

Ask(i) == /\ ~cache[i].waiting /\ requests[i] = <<>>
          /\ \E m \in {"reqS", "reqE"} :
               /\ cache[i].line \in (IF m = "reqS" THEN {"invalid"} ELSE {"invalid", "shared"})
               /\ requests' = [requests EXCEPT ![i] = <<m>>]
          /\ cache' = [cache EXCEPT ![i].waiting = TRUE]
          /\ UNCHANGED <<orders, acks>>

Store(i) == /\ cache[i].line = "exclusive"
            /\ \E d \in 0..1 : cache' = [cache EXCEPT ![i].data = d]
            /\ UNCHANGED <<requests, orders, acks>>

\* A client that is "leaving" has been told to invalidate, and has yet to answer.
Obey(i) == /\ cache[i].line # "leaving" /\ orders[i] # <<>>
           /\ LET m == orders[i][1] IN
                cache' = [cache EXCEPT ![i] =
                  IF m.line = "leaving"
                  THEN [@ EXCEPT !.line = "leaving", !.data = IF cache[i].line = "exclusive" THEN @ ELSE None]
                  ELSE [line |-> m.line, data |-> m.data, waiting |-> FALSE]]
           /\ orders' = [orders EXCEPT ![i] = <<>>]
           /\ UNCHANGED <<requests, acks>>

Answer(i) == /\ cache[i].line = "leaving" /\ acks[i] = <<>>
             /\ acks' = [acks EXCEPT ![i] = <<cache[i].data>>]
             /\ cache' = [cache EXCEPT ![i].line = "invalid", ![i].data = None]
             /\ UNCHANGED <<requests, orders>>

Client(i) == (Ask(i) \/ Store(i) \/ Obey(i) \/ Answer(i)) /\ UNCHANGED <<job, sharers, owned, mem>>

Order(i, line, data) == orders[i] = <<>> /\ orders' = [orders EXCEPT ![i] = <<[line |-> line, data |-> data]>>]

Accept(i) == /\ job = <<>> /\ requests[i] # <<>>
             /\ job' = <<[client |-> i, wants |-> requests[i][1], todo |-> sharers]>>
             /\ requests' = [requests EXCEPT ![i] = <<>>]
             /\ UNCHANGED <<orders, acks, sharers, owned, mem>>

Invalidate(i) == /\ job # <<>> /\ i \in job[1].todo /\ (job[1].wants = "reqE" \/ owned)
                 /\ Order(i, "leaving", None)
                 /\ job' = [job EXCEPT ![1].todo = @ \ {i}]
                 /\ UNCHANGED <<requests, acks, sharers, owned, mem>>

Collect(i) == /\ job # <<>> /\ acks[i] # <<>>
              /\ acks' = [acks EXCEPT ![i] = <<>>]
              /\ sharers' = sharers \ {i} /\ owned' = FALSE
              /\ mem' = IF owned THEN acks[i][1] ELSE mem
              /\ UNCHANGED <<requests, orders, job>>

Grant(i) == /\ job # <<>> /\ job[1].client = i
            /\ IF job[1].wants = "reqS"
               THEN ~owned /\ Order(i, "shared", mem) /\ UNCHANGED owned
               ELSE sharers = {} /\ Order(i, "exclusive", mem) /\ owned' = TRUE
            /\ sharers' = sharers \cup {i} /\ job' = <<>>
            /\ UNCHANGED <<requests, acks, mem>>

Home(i) == (Accept(i) \/ Invalidate(i) \/ Collect(i) \/ Grant(i)) /\ UNCHANGED cache

Next == \E i \in Members : Client(i) \/ Home(i)

Safe == \A i, j \in Members : i # j /\ cache[i].line = "exclusive" => cache[j].line = "invalid"
Swaps == Permutations(Members)
====
