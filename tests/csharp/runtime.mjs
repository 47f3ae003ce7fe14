// Builds C# programs against the client, for Mono, or for .NET if scripts/check-engines sets CSHARP_RUNTIME=dotnet.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { built } from "../support/server.mjs";

const client = fileURLToPath(new URL("../../clients/csharp", import.meta.url));

/** In which a program finds the C library. */
export const env = { ...process.env, LD_LIBRARY_PATH: built("lib") };

/** A compiler writes its errors to either stream. */
const run = (file, ...args) =>
  new Promise((resolve, reject) => {
    execFile(file, args, (error, out) => (error ? reject(new Error(`${error.message}\n${out}`)) : resolve()));
  });

export const mcs = (...args) => run("mcs", "-langversion:7.2", "-unsafe", "-warnaserror", "-debug", ...args);

async function compileForMono(folder, name, sources) {
  const [library, program] = [join(folder, "Tickwire.dll"), join(folder, `${name}.exe`)];
  await mcs("-target:library", `-out:${library}`, `-recurse:${client}/*.cs`);
  await mcs(`-reference:${library}`, `-out:${program}`, ...sources);
  return ["mono", "--debug", program];
}

async function compileForDotnet(folder, name, sources) {
  const project = join(folder, `${name}.csproj`);
  writeFileSync(
    project,
    `<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <OutputType>Exe</OutputType>
        <TargetFramework>net8.0</TargetFramework>
        <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
        <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
        <EnableDefaultItems>false</EnableDefaultItems>
      </PropertyGroup>
      <ItemGroup>
        <Compile Include="${sources.join(";")}" />
        <ProjectReference Include="${client}/Tickwire.csproj" />
      </ItemGroup>
    </Project>`,
  );
  // The only source of packages is a folder that has none, so the build needs no network.
  const flags = ["--source", folder, "--artifacts-path", folder, "--disable-build-servers"];
  await run("dotnet", "build", project, "--configuration", "Release", ...flags);
  return ["dotnet", join(folder, "bin", name, "release", `${name}.dll`)];
}

/** Builds the client and the program `name` in `folder`, and resolves to the command line that runs the program. */
export const compile = process.env.CSHARP_RUNTIME === "dotnet" ? compileForDotnet : compileForMono;
