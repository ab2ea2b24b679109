# Daily recipes for a solder workspace. The justfile that imports them sets `solder` to the command.

# Judge every solver of every finished problem on its samples
samples:
    {{ solder }} test --all

# Fail if a bundle differs from its snapshot
locked:
    {{ solder }} snapshot

# Walk through the changed snapshots, accepting or skipping each
review:
    {{ solder }} snapshot --review

# Accept every changed snapshot
accept:
    {{ solder }} snapshot --accept
