[Command]
name = "x"
command = x

[Command]
name = "y"
command = y

[Command]
name = "z"
command = z

[Command]
name = "a"
command = a

[Command]
name = "b"
command = b

[Command]
name = "c"
command = c

[Command]
name = "start"
command = s

[Command]
name = "ball"
command = ~D, DF, F, x

[Command]
name = "balls"
command = ~D, DF, F, x+y

[Command]
name = "summon"
command = ~D, DB, B, x

[Command]
name = "charge"
command = ~30$B, $F, y

[Command]
name = "rise"
command = ~F, D, DF, a

[Command]
name = "mash"
command = b, b, b

[Command]
name = "let go"
command = ~D, DB, B, ~a

[Command]
name = "dash"
command = F, F

[Command]
name = "holddown"
command = /$D

[Command]
name = "holdfwd"
command = /$F

[Command]
name = "link"
command = a, b, c

[Statedef -1]

[State -1, Ball]
type = ChangeState
value = 1000
triggerall = command = "ball"
triggerall = NumProjID(7) = 0
trigger1 = ctrl && statetype != A
trigger2 = stateno = 200 && movehit

[State -1, Drill]
type = ChangeState
value = 1010
triggerall = command = "balls"
triggerall = power >= 1000
trigger1 = ctrl && statetype != A

[State -1, Summon]
type = ChangeState
value = 1020
triggerall = command = "summon"
trigger1 = ctrl && statetype != A

[State -1, Rush]
type = ChangeState
value = 1100
triggerall = command = "charge"
trigger1 = ctrl && statetype != A

[State -1, Rise]
type = ChangeState
value = 1200
triggerall = command = "rise"
trigger1 = ctrl && statetype != A

[State -1, Flurry]
type = ChangeState
value = 1300
triggerall = command = "mash"
trigger1 = ctrl && statetype != A

[State -1, Vanish]
type = ChangeState
value = 1400
triggerall = command = "let go"
trigger1 = ctrl && statetype != A

[State -1, Dash]
type = ChangeState
value = 100
triggerall = command = "dash"
trigger1 = ctrl && statetype != A

[State -1, Link]
type = ChangeState
value = 200
triggerall = command = "link"
trigger1 = ctrl && statetype != A

[State -1, Grab]
type = ChangeState
value = 800
triggerall = command = "y"
triggerall = command = "holdfwd"
trigger1 = ctrl && statetype != A

[State -1, Jab]
type = ChangeState
value = ifelse(command = "holddown", 400, 200)
triggerall = command = "x"
trigger1 = ctrl && statetype != A

[State -1, Catch]
type = ChangeState
value = 210
triggerall = command = "y"
trigger1 = ctrl && statetype != A

[State -1, Count]
type = ChangeState
value = 220
triggerall = command = "z"
trigger1 = ctrl && statetype != A

[State -1, Dodge]
type = ChangeState
value = 230
triggerall = command = "a"
trigger1 = ctrl && statetype != A

[State -1, Odd]
type = ChangeState
value = 240
triggerall = command = "c"
trigger1 = ctrl && statetype != A

[State -1, Rest]
type = ChangeState
value = 250
triggerall = command = "start"
trigger1 = ctrl && statetype != A
