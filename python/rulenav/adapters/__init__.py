"""The environments that other agents' code expects, over rulenav's simulator and shield."""
