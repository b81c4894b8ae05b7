"""What a store holds, as users ask for it: summary, changes, preview, recipe and exports."""
