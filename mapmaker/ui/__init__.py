"""Widgets and page state. Nothing beneath this package imports Streamlit."""
