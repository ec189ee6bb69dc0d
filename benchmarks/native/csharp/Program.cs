using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Exporters.Json;
using BenchmarkDotNet.Running;
using Native;

var config = DefaultConfig.Instance.AddExporter(JsonExporter.Full).WithOption(ConfigOptions.JoinSummary, true);
BenchmarkRunner.Run([typeof(PersonCalls), typeof(ColorGroupCalls)], config, args);
