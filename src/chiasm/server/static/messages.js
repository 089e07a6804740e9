// Messages. Each has its own place, beside the control that causes it.

export const news = (text) => ({ text, isProblem: false });
export const problem = (text) => ({ text, isProblem: true });

/** Show a message, or none, in a live region. Return whether that changed it. */
export function show(place, message) {
  const text = message?.text ?? "";
  place.classList.toggle("problem", Boolean(message?.isProblem));
  if (place.textContent === text) return false;
  place.textContent = text;
  return true;
}

export function showInView(place, message) {
  if (show(place, message) && message) place.scrollIntoView({ block: "nearest" });
}
