"""What users do beyond one run. Each feature has its own queries and rules."""
