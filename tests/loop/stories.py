SOURCE = (
    "Norvale Mills said on Tuesday that quarterly revenue rose 4.2% to $310 million. Police allege that its former "
    "treasurer, Dana Oakes, moved funds abroad. 'We expect a difficult winter,' chief executive Ravi Lund said."
)
GOOD = "Norvale Mills said quarterly revenue rose 4.2% to $310 million."
WRONG = "Norvale Mills said quarterly revenue rose 4.7% to $310 million."
