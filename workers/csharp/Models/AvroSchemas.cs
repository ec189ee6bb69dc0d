using Avro;

namespace Serdemark;

/// <summary>Finds the schema of each record and fixed, which its specific class must hold.</summary>
internal static class AvroSchemas
{
    public static Dictionary<string, Schema> Named(string json)
    {
        var schemas = new Dictionary<string, Schema>();
        Visit(Schema.Parse(json));
        return schemas;

        void Visit(Schema schema)
        {
            IEnumerable<Schema> children = schema switch
            {
                RecordSchema record when schemas.TryAdd(record.Name, record) => record.Fields.Select(field => field.Schema),
                FixedSchema fixedSchema when schemas.TryAdd(fixedSchema.Name, fixedSchema) => [],
                ArraySchema array => [array.ItemSchema],
                MapSchema map => [map.ValueSchema],
                UnionSchema union => union.Schemas,
                _ => [],
            };
            foreach (var child in children)
            {
                Visit(child);
            }
        }
    }
}
