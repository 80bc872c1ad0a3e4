// `pnpm docs:api [DIR]`: writes the API reference, with one module for each path that users can import.
import { join, resolve } from "node:path";
import { Application, Converter, type DeclarationReflection, ReflectionKind } from "typedoc";
import { entryPoints, publishedPackages, ROOT } from "./workspace.ts";

const entries = publishedPackages().flatMap(entryPoints);
const folder = resolve(process.argv[2] ?? join(ROOT, "docs/api"));
const app = await Application.bootstrap({
  name: "Spillway",
  entryPoints: entries.map(({ source }) => source.replaceAll("\\", "/")),
  tsconfig: join(ROOT, "tools/tsconfig.api.json"),
  readme: "none",
  disableSources: true,
  excludeExternals: true,
  // A folder that the user names may hold other things.
  cleanOutputDir: process.argv[2] === undefined,
  // `turbo run typecheck` does that, with each package's own settings.
  skipErrorChecking: true,
});

app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, module: DeclarationReflection) => {
  if (module.kind !== ReflectionKind.Module) return;
  const file = context.getSymbolFromReflection(module)?.declarations?.[0]?.getSourceFile().fileName;
  module.name = entries.find(({ source }) => source === resolve(file ?? ""))?.specifier ?? module.name;
});

const project = await app.convert();
if (project) await app.generateDocs(project, folder);
if (!project || app.logger.hasErrors()) process.exitCode = 1;
