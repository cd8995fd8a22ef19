packages: [./fraud, ./downtime]
