# The probe is an ordinary processor, so this suite runs as a user's does.
packages: [./probe]
