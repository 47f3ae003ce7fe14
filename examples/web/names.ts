/** Spaces, controls, and the characters that are drawn as nothing. */
const leadingBlanks = /^[\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800\ufff9-\ufffc\u{1d159}]+/u;

/** Trims a player's name and cuts it to `maxLength` code points. Empty if nothing of it could be seen. */
export function cleanName(text: string, maxLength: number): string {
  return [...text.replace(leadingBlanks, "")].slice(0, maxLength).join("").trimEnd();
}
