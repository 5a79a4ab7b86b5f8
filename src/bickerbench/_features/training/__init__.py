"""Fine-tuning a judge or an attacker on stored runs."""
