module example.invalid/tunable

go 1.26
