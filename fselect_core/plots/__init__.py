"""Results as Plotly figures. They need no dashboard, and suit light and dark pages alike."""
