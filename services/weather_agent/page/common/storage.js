// What the browser remembers. Where it is not allowed to, values last until the page is closed.

export function remembered(name, area = "localStorage") {
  const key = `weather-agent.${name}`;
  let fallback = null;
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(key)) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(value) {
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        fallback = value;
      }
    },
  };
}
