"""Schedules and many sites, on Prefect. Nothing else imports Prefect."""
