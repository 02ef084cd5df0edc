// Switches a figure between the frames that were drawn for it, and opens a topic's step when a link leads to it.
(() => {
  "use strict";
  for (const figure of document.querySelectorAll("figure")) {
    const frames = [...figure.querySelectorAll(".frame")];
    const buttons = [...figure.querySelectorAll(".controls button")];
    const slider = figure.querySelector("input");
    const output = figure.querySelector("output");
    let current = frames.findIndex((frame) => !frame.hidden);
    const targetOf = ({ dataset }) => Number(dataset.frame ?? current + Number(dataset.move));

    function show(number) {
      if (!frames[number]) return;
      current = number;
      frames.forEach((frame, index) => (frame.hidden = index !== number));
      if (output) output.textContent = frames[number].dataset.label;
      if (slider) slider.ariaValueText = frames[number].dataset.label;
      for (const button of buttons) {
        if (button.dataset.frame) button.ariaPressed = String(targetOf(button) === number);
        else button.ariaDisabled = String(!frames[targetOf(button)]);
      }
    }

    slider?.addEventListener("input", () => show(slider.valueAsNumber));
    buttons.forEach((button) => button.addEventListener("click", () => show(targetOf(button))));
  }

  function openStep(hash) {
    const step = document.getElementById(hash.slice(1))?.closest("details");
    if (step) step.open = true;
  }
  document.querySelector("nav").addEventListener("click", (event) => openStep(event.target.closest("a")?.hash ?? ""));
  openStep(location.hash);
})();
