// Which conversation the address names.

const PREFIX = "#/conversations/";

export const addressOf = (id) => PREFIX + encodeURIComponent(id);

export function conversationInAddress() {
  try {
    return location.hash.startsWith(PREFIX) ? decodeURIComponent(location.hash.slice(PREFIX.length)) : null;
  } catch {
    return null;
  }
}
