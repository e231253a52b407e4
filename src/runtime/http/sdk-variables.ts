export function variablesNamed(pattern: RegExp): string[] {
  return Object.keys(process.env).filter((name) => pattern.test(name));
}

/** An SDK reads its variables while a client is made, and has no option that turns all of them off. */
export function withoutVariables<T>(names: string[], make: () => T): T {
  const saved = names.map((name) => [name, process.env[name]] as const);
  for (const name of names) Reflect.deleteProperty(process.env, name);
  try {
    return make();
  } finally {
    for (const [name, value] of saved) if (value !== undefined) process.env[name] = value;
  }
}
