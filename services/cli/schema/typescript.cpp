#include "services/cli/schema/typescript.hpp"

#include "services/cli/schema/source_text.hpp"

#include <cctype>

namespace tickwire {
namespace {

class TypeScriptPrinter {
public:
    std::string print(std::string_view game, const Schema& schema) {
        Identifiers module{{"Map", "Quaternion", "Record", "Uint8Array", "Vec2", "Vec3"}};
        body_.open("export interface " + module.add(game) + " {");
        kinds("entities", schema.entities);
        record("room", schema.room);
        record("input", schema.input);
        kinds("events", schema.events);
        object("requests: ", ";", schema.requests, [this](const RequestKind& request) {
            body_.open(key(request.args.name()) + ": {");
            record("args", request.args);
            record("reply", request.reply);
            body_.close("};");
        });
        body_.close("}");
        return banner_for(game) + "\n\n" + import_line() + body_.text();
    }

private:
    static std::string key(const std::string& name) {
        const bool is_identifier = std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
                                   name.find('-') == std::string::npos;
        return is_identifier ? name : in_quotes(name);
    }

    /// The same as the web client's `keyOf`.
    static std::string property_key(const std::string& name, bool is_field) {
        const bool is_of_entities = name == "id" || name == "kind" || name == "teleports";
        return name == "__proto__" || (is_of_entities && !is_field) ? '$' + name : key(name);
    }

    void object(const std::string& before, const std::string& after, const auto& members, const auto& print) {
        if (members.empty()) return body_.line(before + "Record<never, never>" + after);
        body_.open(before + "{");
        for (const auto& member : members) print(member);
        body_.close("}" + after);
    }

    void kinds(const std::string& name, const std::vector<Kind>& all) {
        object(name + ": ", ";", all, [this](const Kind& kind) { record(key(kind.name()), kind); });
    }

    void record(const std::string& name, const Kind& kind) {
        object(name + ": ", ";", kind.properties(), [this](const Property& each) { member(each, false); });
    }

    void member(const Property& property, bool is_field) {
        if (const std::string remarks = remarks_on(property); !remarks.empty())
            body_.line("/** " + remarks + " */");
        value(property_key(property.name, is_field) + ": ", property, ";");
    }

    /// Prints the property's type between two texts, on several lines if it holds a struct.
    void value(const std::string& before, const Property& property, const std::string& after) {
        if (property.type == Type::structure)
            return object(before, after, property.fields,
                          [this](const Property& each) { member(each, true); });
        if (property.type == Type::map)
            return value(before + "Map<string, ", property.fields[0], ">" + after);
        if (property.type == Type::list) {
            const Property& item = property.fields[0];
            const bool binds_loosely = item.list || item.type == Type::enumeration;
            return value(before + (binds_loosely ? "(" : ""), item, (binds_loosely ? ")[]" : "[]") + after);
        }
        const std::string type = leaf_type(property);
        body_.line(before + (property.list ? "readonly " + type + "[]" : type) + after);
    }

    std::string leaf_type(const Property& property) {
        switch (property.type) {
            case Type::vec2: return *imports_.insert("Vec2").first;
            case Type::vec3: return *imports_.insert("Vec3").first;
            case Type::quaternion: return *imports_.insert("Quaternion").first;
            case Type::boolean: return "boolean";
            case Type::string: return "string";
            case Type::bytes: return "Uint8Array";
            case Type::int64: return "bigint";
            case Type::enumeration: return union_of(property.values);
            default: return "number";
        }
    }

    static std::string union_of(const std::vector<std::string>& names) {
        std::string type;
        for (const std::string& name : names) type += (type.empty() ? "" : " | ") + in_quotes(name);
        return type;
    }

    [[nodiscard]] std::string import_line() const {
        std::string names;
        for (const std::string& name : imports_) names += (names.empty() ? "" : ", ") + name;
        return names.empty() ? "" : "import type { " + names + " } from \"tickwire\";\n\n";
    }

    SourceText body_{2};
    std::set<std::string> imports_;
};

}  // namespace

std::string typescript_definitions(std::string_view game, const Schema& schema) {
    return TypeScriptPrinter{}.print(game, schema);
}

}  // namespace tickwire
