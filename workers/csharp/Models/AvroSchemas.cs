using Avro;

namespace Serdemark;

/// <summary>Finds the schema of each record and fixed, which its specific class must hold.</summary>
internal static class AvroSchemas
{
    public static Dictionary<string, Schema> Named(string json)
    {
        var found = new Dictionary<string, Schema>();
        Visit(Schema.Parse(json));
        return found;

        void Visit(Schema schema)
        {
            IEnumerable<Schema> parts = schema switch
            {
                RecordSchema record when found.TryAdd(record.Name, record) => record.Fields.Select(field => field.Schema),
                FixedSchema named when found.TryAdd(named.Name, named) => [],
                ArraySchema array => [array.ItemSchema],
                MapSchema map => [map.ValueSchema],
                UnionSchema union => union.Schemas,
                _ => [],
            };
            foreach (var part in parts)
            {
                Visit(part);
            }
        }
    }
}
