export function sha256(text: string): string;
