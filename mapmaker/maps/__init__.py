"""One layout of labels and pictures, and its renderers: the app's map, the HTML file and the poster."""
