// Adds downloads to every chart's toolbar, and keeps charts that are linked on the same view.
if (!window.chartToolsAdded) {
  window.chartToolsAdded = true;

  const keyOf = (chart) => chart.closest('[class*="st-key-"]').className.match(/st-key-(\S+)/)[1];

  const saveImage = (chart, format) => {
    // On the page a figure is transparent, and a grid shares one legend.
    const paper = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
    const layout = { ...chart.layout, paper_bgcolor: paper };
    if (layout.meta?.own_notes) {
      layout.showlegend = true;
      layout.coloraxis = { ...layout.coloraxis, showscale: true };
    }
    const size = { width: Math.max(chart.clientWidth, 800), height: Math.max(chart.clientHeight, 500) };
    const scale = format === "png" ? 2 : 1;
    Plotly.downloadImage({ data: chart.data, layout }, { format, filename: keyOf(chart), scale, ...size });
  };

  const savePage = (chart) =>
    document.querySelector(`.st-key-unseen-${CSS.escape(keyOf(chart))} button`).click();

  document.addEventListener("pointerover", (event) => {
    const chart = event.target.closest?.(".js-plotly-plot");
    const toolbar = chart?.querySelector(".modebar");
    if (!toolbar || toolbar.querySelector(".downloads")) return;
    const group = Object.assign(document.createElement("div"), { className: "modebar-group downloads" });
    for (const format of ["PNG", "SVG", "HTML"]) {
      const button = Object.assign(document.createElement("button"), { textContent: format });
      button.ariaLabel = button.title = `Download as ${format}`;
      button.onclick = () =>
        format === "HTML" ? savePage(chart) : saveImage(chart, format.toLowerCase());
      group.append(button);
    }
    toolbar.prepend(group);
  });

  // A redrawn chart is a new element, so the view is kept here, under the axes it belongs to.
  const views = new Map();
  const linked = () => [...document.querySelectorAll('[class*="st-key-linked-"] .js-plotly-plot')];

  const follow = (chart) => {
    const view = views.get(chart.layout?.meta?.axes);
    if (!view || chart.shownView === view) return;
    chart.shownView = view;
    chart.following = true;
    Plotly.relayout(chart, JSON.parse(view)).finally(() => (chart.following = false));
  };

  const lead = (chart, change) => {
    if (chart.following || !Object.keys(change).some((name) => /range|camera/.test(name))) return;
    const { xaxis, yaxis, scene, meta } = chart.layout;
    chart.shownView = JSON.stringify(
      scene?.aspectmode
        ? { "scene.camera": change["scene.camera"] ?? scene.camera }
        : { "xaxis.range": xaxis.range, "yaxis.range": yaxis.range },
    );
    views.set(meta.axes, chart.shownView);
    linked().forEach(follow);
  };

  setInterval(() => {
    for (const chart of linked().filter((chart) => chart.on && chart.linkedBy !== chart.on)) {
      chart.linkedBy = chart.on;
      chart.on("plotly_relayout", (change) => lead(chart, change));
      follow(chart);
    }
  }, 150);
}
