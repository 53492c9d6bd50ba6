// What the address names: a screen, a conversation, or a watch on a screen.

const PREFIX = "#/conversations/";

export const addressOf = (id) => PREFIX + encodeURIComponent(id);
export const screenInAddress = () => location.hash.split("?")[0] || "#/";
export const watchInAddress = () => new URLSearchParams(location.hash.split("?")[1]).get("watch");
export const addressOfWatch = (screen, id) => `#/${screen}?watch=${encodeURIComponent(id)}`;

export function conversationInAddress() {
  try {
    return location.hash.startsWith(PREFIX) ? decodeURIComponent(location.hash.slice(PREFIX.length)) : null;
  } catch {
    return null;
  }
}
